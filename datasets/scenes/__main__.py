from datasets.scenes.renderer import main

if __name__ == "__main__":
    main()
