"""One module for each group of commands.

Heavy imports wait until a command needs them, so that the others start fast.
"""
