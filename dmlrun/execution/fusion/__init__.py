"""Fusion has two halves. The compiler groups the operations that could share a pass into one `spoof` instruction.

When that runs on large inputs, their shapes decide the order of its products and which parts do share a pass.
"""
