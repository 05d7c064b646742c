define void @f(<2 x i8> %v) {
  %s0 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s1 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s2 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s3 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s4 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s5 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s6 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s7 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s8 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s9 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s10 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  %s11 = shufflevector <2 x i8> %v, <2 x i8> %v, <4096 x i32> splat (i32 3)
  ret void
}
