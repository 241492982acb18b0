// One row for each operator: the stem of its file, which is also its namespace. The build reads
// this file too, for the sources and the fuzzers.
STRIDEWISE_SPEC(permute_copy)
STRIDEWISE_SPEC(repeat)
STRIDEWISE_SPEC(empty_dim_order)
