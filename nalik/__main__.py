from nalik.cli import main

main(prog_name="nalik")
