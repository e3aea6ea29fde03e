title: Resampling of classes
functions:
  smote:
    does: Makes new rows between the rows of a small class and their neighbours.
    oracle: The geometry of the new rows, by SciPy's `cdist`
    differs: Each new row has its own neighbour and its own place on the line. Categories may be any numbers.
  adasyn:
    does: Adds rows to the small classes, most of them where other classes are near.
    oracle: The counts and the geometry of the paper, by SciPy's `cdist`
    differs: Makes new rows and not copies, and exactly as many as asked for. Labels may be any numbers.
  tomeklink:
    does: Drops the rows of the largest class whose nearest row is of another class, and mutually so.
    oracle: SciPy's `cdist`
    differs: Links are mutual, there may be any number of classes, and without links `drop_idx` is empty.
  underSampling:
    does: Drops rows of the largest class at random.
    oracle: The counts of the classes
    differs: Labels may be any numbers, and it may drop nothing.
