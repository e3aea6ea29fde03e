title: Kernels and back ends

# A back end's file maps each kernel that it stands in for to its twin, under `twins: {GPU: {kernel: twin}}`.
# A twin takes any of the kernel's parameters, and `call`. The twin `shared` is the kernel itself.

# These only pass a value on or read its size, so it stays where it lives.
anywhere: [control.sizes.rows, control.sizes.cols, control.sizes.length, control.sizes.is_distributed, control.sizes.is_federated,
  control.sizes.keeps_rows, control.sizes.is_stored_sparse,
  control.variables.identity, control.variables.identity_matrix, control.calls.evaluate, control.calls.defer, control.lineage.trace, control.lists.make, control.lists.make_named,
  control.lists.read, control.lists.write, control.lists.append, control.lists.push, control.lists.remove, control.lists.to_list, control.lists.to_matrix]
