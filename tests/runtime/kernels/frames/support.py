import pandas as pd


def cells(frame):
    """The rows of a DataFrame, with None for the missing cells."""
    return [[None if pd.isna(cell) else cell for cell in row] for row in frame.astype(object).to_numpy().tolist()]
