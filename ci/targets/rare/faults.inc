// The rare faults: name, kind, operator, the mistake, and the calls that show it, in order.
// Each entry starts a line with FAULT( and ends one with ), and what follows the name is a Python
// tuple of strings.
// clang-format off

// A limit on one size, on a product of some, or on an index tensor.
FAULT(index_select_grid_limit, "limit", "index_select",
      "launches at most 65,535 blocks, one for each entry of the index",
      "index_select self=float32[32,2] dim=0 index=int32[65536]")
FAULT(pad_block_in_16_bits, "limit", "constant_pad_nd",
      "keeps the product of a contiguous input's sizes after the last padded dimension in a uint16",
      "constant_pad_nd self=float32[1,4,256,256] pad=[0,0,0,0,2,0] value=0")
FAULT(split_rows_in_15_bits, "limit", "split_with_sizes_copy",
      "keeps the product of a contiguous input's sizes before dim in an int16",
      "split_with_sizes_copy self=float32[128,256,2] split_sizes=[1,1] dim=2")
FAULT(gather_index_through_float, "limit", "gather",
      "passes each index through float32, which rounds the odd ones above 2^24",
      "gather self=int32[16777218] dim=0 index=int64[1]:values[16777217]")

// A fast path for large tensors of some dtype, layout or broadcast.
FAULT(permute_tile_corner, "fast-path", "permute_copy",
      "transposes 8,192 or more 2-byte elements in 32x32 tiles, and skips the corner where the ragged edges meet",
      "permute_copy self=float16[100,90] dims=[1,0]")
FAULT(copy_chunk_restarts_row, "fast-path", "copy",
      "broadcasts one row to a contiguous out in chunks of 8,192 elements, and starts each chunk at the row's first",
      "copy self=float32[3000,3] src=float32[3]")
FAULT(cat_channels_last_as_contiguous, "fast-path", "cat",
      "takes the contiguous path from 4,096 elements when every operand is channels-last",
      "cat tensors=(float32[1,8,16,16]:order[0,2,3,1],float32[1,8,16,16]:order[0,2,3,1]) dim=1 out=float32[1,16,16,16]:order[0,2,3,1]")
FAULT(convert_extends_sign, "fast-path", "_to_dim_order_copy",
      "widens 16,384 or more uint8 to a floating dtype of the same layout with a signed instruction",
      "_to_dim_order_copy self=uint8[16384]:values[200] out=float32[16384]")

// Offsets past 2^31 elements.
FAULT(cat_offset_in_32_bits, "large", "cat",
      "keeps the offset into the out in an int32",
      "cat tensors=(int8[32769,32768],int8[32769,32768]) dim=1")
FAULT(index_select_offset_in_32_bits, "large", "index_select",
      "keeps the offset into self in an int32",
      "index_select self=int8[65537,32768] dim=0 index=int64[1]:values[65536]")

// Views.
FAULT(repeat_ignores_row_padding, "view", "repeat",
      "takes an input in row-major order whose last stride is 1 for contiguous",
      "repeat self=float32[2,3]:strides[4,1] repeats=[1,2]")
FAULT(gather_expanded_index, "view", "gather",
      "takes an index whose last stride is 0 for a vector along dim, so every batch gets the first one's",
      "gather self=float64[3,5,2] dim=-2 index=int64[3,1,2]:strides[1,1,0]:values[0,0,1,1,2,2]")
FAULT(cat_ignores_start, "view", "cat",
      "takes an input with the storage, sizes and strides of the one before for the same tensor, wherever it starts",
      "cat tensors=(float32[2],float32[2]:at[tensors.0+4]) dim=0")
FAULT(copy_fills_gaps, "view", "copy_",
      "broadcasts one element to all of the storage between the first and last elements of self",
      "copy_ self=float32[2,2]:strides[3,1] src=float32[1]")

// Particular values.
FAULT(half_underflows_early, "value", "_to_dim_order_copy",
      "rounds numbers between 2^-25 and 2^-24 to a float16 zero, not to the smallest subnormal",
      "_to_dim_order_copy self=float32[1]:values[0x33000001] out=float16[1]")
FAULT(half_overflows_early, "value", "copy",
      "rounds numbers between 65,504 and 65,520 to a float16 infinity",
      "copy self=float16[1] src=float32[1]:values[65519]")
FAULT(half_largest_subnormal, "value", "copy_",
      "reads the largest float16 subnormal as a normal number",
      "copy_ self=float32[1] src=float16[1]:values[0x03ff]")
FAULT(bool_read_as_byte, "value", "_to_dim_order_copy",
      "converts a bool's byte, so a true stored as 255 becomes 255",
      "_to_dim_order_copy self=bool[1]:values[0xff] out=float32[1]")

// State kept between calls. The last call passes if any one before it is left out.
FAULT(split_caches_sizes, "state", "split_with_sizes_copy",
      "caches a program by dtype, rank, dim and split sizes, and keeps the first call's other sizes in it",
      "split_with_sizes_copy self=float32[4,2] split_sizes=[2,2] dim=0",
      "split_with_sizes_copy self=float32[4,3] split_sizes=[2,2] dim=0")
FAULT(pad_caches_fill, "state", "constant_pad_nd",
      "reuses the last call's fill bytes when the value and the element width are the same, whatever the dtype",
      "constant_pad_nd self=int32[1] pad=[1,0] value=1",
      "constant_pad_nd self=float32[1] pad=[1,0] value=1")
FAULT(index_select_keeps_length, "state", "index_select",
      "widens an int32 index into a buffer that only grows, and selects as many entries as the buffer has",
      "index_select self=float32[2] dim=0 index=int32[3]",
      "index_select self=float32[2] dim=0 index=int32[2]")
FAULT(repeat_compiles_strides, "state", "repeat",
      "compiles a program on the second call with one dtype, rank and repeats, and keeps that call's strides in it",
      "repeat self=float32[2,2] repeats=[1,2]",
      "repeat self=float32[2,2] repeats=[1,2]",
      "repeat self=float32[2,3] repeats=[1,2]")
