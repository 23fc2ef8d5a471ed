"""Betting through the games that are dealt, with one evening in each lane.

A kernel that deals fills a *log* with the games' results, and a second kernel reads it and bets. A
*situation* is all that the betting system looks at, such as the bankroll and the last bet. Python asks the
system about each new one, and the *memo* keeps the answers. A *mark* is a point on a plotted bankroll's path.
"""
