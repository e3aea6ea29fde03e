"""What the back ends share that hold a value in parts: Spark, and federated sites."""
