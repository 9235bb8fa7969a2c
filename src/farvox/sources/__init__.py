"""Lists of recordings as users keep them. Standard library only, since the Snakefile reads them too."""
