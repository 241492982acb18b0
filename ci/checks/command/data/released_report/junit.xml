<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="stridewise faulty" time="0.842" tests="6" failures="5" errors="0" skipped="0">
  <testsuite name="stridewise" time="0.842" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="stridewise" name="the run is conclusive" time="0.842">
      <system-out>seed 1. 5 new findings in 3,001 cases.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="permute_copy" tests="5" failures="5" errors="0" skipped="0">
    <testcase classname="permute_copy" name="permute_copy: crash when a tensor is empty">
      <failure message="aborted" type="crash">  case     permute_copy self=float32[0] dims=[0] out=float32[0]
  what     crash: aborted
  stack    misbehave at misbehaviour.cpp:0:27
           run at target.cpp:93:3
  replay   echo 'permute_copy self=float32[0] dims=[0] out=float32[0]' | stridewise replay --target faulty_plain --timeout 0.2s -</failure>
    </testcase>
    <testcase classname="permute_copy" name="permute_copy: mishandles a call that breaks dims.duplicate">
      <failure message="accepted a call that breaks dims.duplicate: dims names no dimension twice" type="accepted-invalid">  case     permute_copy self=float32[1,1] dims=[0,0] out=float32[1,1]
  what     accepted-invalid: accepted a call that breaks dims.duplicate: dims names no dimension twice
  also     memory-error: permute_copy self=float32[2,1] dims=[0,0] out=float32[2,2]
  replay   echo 'permute_copy self=float32[1,1] dims=[0,0] out=float32[1,1]' | stridewise replay --target faulty_plain --timeout 0.2s -</failure>
    </testcase>
    <testcase classname="permute_copy" name="permute_copy: refuses a valid call when dims is negative">
      <failure message="refused a valid call, saying: bad arguments" type="refused-valid">  case     permute_copy self=float32[1] dims=[-1] out=float32[1]
  what     refused-valid: refused a valid call, saying: bad arguments
  replay   echo 'permute_copy self=float32[1] dims=[-1] out=float32[1]' | stridewise replay --target faulty_plain --timeout 0.2s -</failure>
    </testcase>
    <testcase classname="permute_copy" name="permute_copy: stray memory access when the dtype is not float32">
      <failure message="hit a guard page at byte 1 past the end of out" type="memory-error">  case     permute_copy self=uint8[1] dims=[0] out=uint8[1]
  what     memory-error: hit a guard page at byte 1 past the end of out
  stack    spoil at target.cpp:78:18
           run at target.cpp:116:3
  replay   echo 'permute_copy self=uint8[1] dims=[0] out=uint8[1]' | stridewise replay --target faulty_plain --timeout 0.2s -</failure>
    </testcase>
    <testcase classname="permute_copy" name="permute_copy: wrong values when a tensor is channels-last">
      <failure message="out[0,0,0,1] holds self[0,1,0,0], expected self[0,0,0,1]; 2 of 4 elements differ" type="wrong-values">  case     permute_copy self=float32[1,2,1,2]:order[0,2,3,1] dims=[0,1,2,3] out=float32[1,2,1,2]
  what     wrong-values: out[0,0,0,1] holds self[0,1,0,0], expected self[0,0,0,1]; 2 of 4 elements differ
  replay   echo 'permute_copy self=float32[1,2,1,2]:order[0,2,3,1] dims=[0,1,2,3] out=float32[1,2,1,2]' | stridewise replay --target faulty_plain --timeout 0.2s -</failure>
    </testcase>
  </testsuite>
</testsuites>
