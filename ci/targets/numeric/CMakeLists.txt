# Right and faulty kernels that score the numerical oracle. STRIDEWISE_NUMERIC chooses one.
add_library(stridewise_numeric MODULE
  activations.cpp approximations.cpp binary.cpp comparisons.cpp constants.cpp convolution.cpp
  distance.cpp extremes.cpp fourier.cpp grid_sampler.cpp indexing.cpp integers.cpp kernels.cpp
  matmul.cpp norms.cpp pooling.cpp quantized.cpp random.cpp reductions.cpp scattering.cpp
  selection.cpp shapes.cpp softmax.cpp target.cpp tensor.cpp triangle.cpp unary.cpp upsampling.cpp
  variance.cpp)
stridewise_defaults(stridewise_numeric)
target_link_libraries(stridewise_numeric PRIVATE stridewise::target)
set_target_properties(stridewise_numeric PROPERTIES
  PREFIX "" OUTPUT_NAME numeric LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/targets
  CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Without contraction each kernel rounds where its source says, on every machine.
target_compile_options(stridewise_numeric PRIVATE -O2 -ffp-contract=off -Wno-sign-conversion)
