from pokelog.cli.main import main

main()
