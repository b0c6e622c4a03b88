from scrapy.commands import view

from crawlproj.commands._local_files import ReadsLocalFiles


class Command(ReadsLocalFiles, view.Command):
    pass
