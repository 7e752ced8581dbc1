"""`python -m trayline`."""

from trayline.cli import run

if __name__ == "__main__":
    run()
