@table = private constant <{ <2 x i16>, [2 x double], ptr }> <{ <2 x i16> splat (i16 7), [2 x double] [double 1.5e0, double 0x7FF0000000000000], ptr @f }>
declare float @sinf(float)
define i8 @f(ptr noalias %p, i64 %n, <4 x i1> %m, <4 x i32> %v, <vscale x 4 x float> %s) {
entry:
  %pair = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %n, i64 3)
  %over = extractvalue { i64, i1 } %pair, 1
  %odd = trunc i64 %n to i33
  %wide = mul i33 %odd, 3
  %low = trunc i33 %wide to i8
  %turned = call i8 @llvm.fshl.i8(i8 %low, i8 -128, i8 9)
  %order = call i8 @llvm.scmp.i8.i64(i64 %n, i64 1)
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> %m, <4 x i32> %v)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %p, <4 x i1> %m)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  %sum = call reassoc float @llvm.vector.reduce.fadd.nxv4f32(float 0.0, <vscale x 4 x float> %s)
  %sine = call float @sinf(float %sum)
  %fused = call float @llvm.fmuladd.f32(float %sine, float 2.0, float %sum)
  %less = fcmp olt float %fused, 0.0
  %bits = bitcast <4 x i1> %m to i4
  %lane = extractelement <4 x i32> %x, i64 1
  %frozen = freeze i1 %less
  %r = select i1 %frozen, i8 %turned, i8 %order
  br i1 %over, label %bad, label %good
bad:
  unreachable
good:
  ret i8 %r
}
