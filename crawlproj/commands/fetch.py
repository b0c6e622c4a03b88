from scrapy.commands import fetch

from crawlproj.commands._local_files import ReadsLocalFiles


class Command(ReadsLocalFiles, fetch.Command):
    pass
