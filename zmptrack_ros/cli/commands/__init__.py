"""One subcommand in each file. They import the heavy modules when they run, so that `--help` is quick."""
