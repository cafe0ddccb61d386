from datasets.films.film import main

if __name__ == "__main__":
    main()
