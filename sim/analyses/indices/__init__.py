"""From which count is each move right, and what does knowing that earn?

`advantages` solves what each move gains as the unseen cards change, `counts_met` estimates how often each
count comes, and `choosing` puts the two together. No game is dealt, and the figures are estimates.
"""
