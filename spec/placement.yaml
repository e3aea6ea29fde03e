title: Kernels and back ends

# A back end's file maps each kernel that it stands in for to its twin, under `twins: {GPU: {kernel: twin}}`.
# A twin takes any of the kernel's parameters, and `call`. The twin `shared` is the kernel itself.

# These only pass a value on or read its size, so it stays where it lives.
anywhere: [sizes.rows, sizes.cols, sizes.length, sizes.is_distributed, sizes.is_federated, sizes.is_stored_sparse,
  variables.identity, variables.identity_matrix, calls.evaluate, calls.defer, lineage.trace, lists.make, lists.make_named,
  lists.read, lists.write, lists.append, lists.remove, lists.to_list, lists.to_matrix]
