"""What a cluster holds, whether a state, a plan or evaluated code says so.

`read` makes a snapshot, `differences` compares two, and `outline` shows one.
"""
