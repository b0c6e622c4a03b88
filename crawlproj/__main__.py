from crawlproj.cli import main

main()
