"""`rewrite --only`: some roots go ahead, and the others keep the code that they have.

A run first takes back, in memory, what earlier stages set up. It then rewrites the originals as any
run would, and last moves each change that a remaining root would see out of that root's way.
"""
