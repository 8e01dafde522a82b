from evidesk_cli.main import main

main()
