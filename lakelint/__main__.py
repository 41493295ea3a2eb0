from lakelint.cli import main

main()
