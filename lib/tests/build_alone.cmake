# Builds and installs a copy of lib/ that has nothing beside it, then runs a program that finds it.
#
#   cmake -DSCRATCH=FOLDER -DCOMPILER=g++ -P build_alone.cmake

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH}/lib ${SCRATCH}/prefix)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../ DESTINATION ${SCRATCH}/lib PATTERN build EXCLUDE)

# Scalar, unoptimised and in few units, since what is tested is the build.
run(${CMAKE_COMMAND} -S ${SCRATCH}/lib -B ${SCRATCH}/build -DCMAKE_CXX_COMPILER=${COMPILER}
  -DCMAKE_CXX_FLAGS=-O0 -DCMAKE_UNITY_BUILD=ON -DSTRIDEWISE_SIMD=OFF -DSTRIDEWISE_WERROR=ON)
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
run(${CMAKE_COMMAND} --install ${SCRATCH}/build --prefix ${SCRATCH}/prefix)

run(${CMAKE_COMMAND} -S ${SCRATCH}/lib/tests/consumer -B ${SCRATCH}/consumer
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix -DINSTALLED=ON)
run(${CMAKE_COMMAND} --build ${SCRATCH}/consumer)
run(${SCRATCH}/consumer/consumer)
