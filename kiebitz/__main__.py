from kiebitz.cli import main

main()
