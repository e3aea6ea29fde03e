"""The seeded streams that SystemDS draws from, and the matrices and samples made of them."""
