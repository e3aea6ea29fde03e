from dmlrun.process import run

run()
