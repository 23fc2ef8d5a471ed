"""Dealing a table card by card, on threads or a cluster.

A *kernel* is compiled code that deals. It plays 256 games side by side, each in one *lane* of the processor's
vectors. In a *step* every lane takes one card. After a *round*, which is a few steps, the kernel counts the
games that are over and starts new ones in their lanes. A *pause* is a state that takes no card, such as one
in which a strategy flips a coin. A *layout* is a table rearranged into the arrays that a kernel reads.
"""
