"""What stands in for the kernels on Spark. spec/spark.yaml says which for which."""
