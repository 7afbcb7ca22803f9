from admit_cli.cli.process import main

main()
