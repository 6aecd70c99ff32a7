"""`python -m vcgrowth` runs the command."""

from vcgrowth._cli.group import main

if __name__ == "__main__":
    main()
