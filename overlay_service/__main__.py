from overlay_service.cli.main import main

main()
