from scrapy.commands import shell

from crawlproj.commands._local_files import ReadsLocalFiles


class Command(ReadsLocalFiles, shell.Command):
    pass
