"""Auditing students' programs: playing games against each, and replaying them through the state machine.

The package isn't called `audit`, since importing it would then hide the function `sim.audit`.
"""
