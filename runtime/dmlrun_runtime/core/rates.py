"""The cost model: how many seconds the machine takes for each unit of work.

A kernel counts its work from sizes, in these units, and so takes the same tier, threads and device on every run. The
rates are for one core, and need only be right within a factor of two or so.
"""

MULTIPLICATION = 0.03e-9  # in BLAS
READ = 0.15e-9  # of a cell, in a vectorised loop that writes little
CELL = 1e-9  # to read a cell, do something simple with it and write it. Also the unit of `work` in `parallel`
GATHER = 4e-9  # to read or update a cell by its index
SEARCH = 10e-9  # to hash a value, or to find its place among others
PYTHON_STEP = 100e-9  # a simple statement
NUMPY_CALL = 2e-6  # whatever its size
FUSED_CALL = 20e-6  # a fused pass, whatever its size
PASS_CELL = 0.1e-9  # for a fused pass to load, store or add up a cell
PASS_FUNCTION = 0.4e-9  # for it to divide a cell, or call a function of it
PASS_ROW = 3e-9  # for it to fold the lanes of a row

COMPILE = 5e-3  # a kernel's loop, or a fused pass
COMPILE_SCRIPT_LOOP = 25e-3
ENTER_SCRIPT_LOOP = 30e-6  # to hand a script's variables to machine code, and back
ASK_PYTHON = 8e-6  # for a compiled loop to have Python run one step
LOAD_LLVM = 50e-3
LOAD_ARROW = 100e-3  # with its compute functions

START_NATIVE_PART = 2**13 * CELL  # on another thread
START_PYTHON_PART = 2**17 * CELL
SPINNING = 2e-3  # of BLAS's threads into the next kernel, and of the pool's into a product
THREADED_STEP = 300e-6  # a shorter iteration or batch never lets go of the interpreter lock for long
FORKED_STEP = 20e-6  # a shorter iteration is outweighed by sending and merging its writes
INTERPRETED_STEP = 1e-3  # a shorter iteration may be mostly Python's own time, which machine code would save
START_WORKERS = 5e-3  # a parfor's threads, with their queues
START_PROCESS = 50e-3
PIPE_BYTE = 2e-9

# These were measured on the machine that docs/gpu.md names.
GPU_MULTIPLICATION = 0.00004e-9
GPU_CELL = 0.003e-9
GPU_CALL = 35e-6  # what the host spends on any work for the device
GPU_LAUNCH = 5e-6  # half of this in a recorded loop
GPU_ENTER_LOOP = 300e-6
GPU_COPY = 30e-6  # in either direction, whatever its size
GPU_COPY_BYTE = 0.12e-9
GPU_STAGED_BYTE = 0.05e-9
