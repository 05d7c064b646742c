target triple = "x86_64-pc-linux-gnu"
%pair = type { i8, [2 x i32] }
@"größe" = internal global %pair { i8 1, [2 x i32] [i32 2, i32 -3] }, align 4
@next = constant ptr getelementptr inbounds (%pair, ptr @"gr\C3\B6\C3\9Fe", i64 0, i32 1)

define signext i16 @sum(i32 noundef %0) #0 {
  %2 = load ptr, ptr @next, align 8, !tbaa !0
  %slot = alloca i32
  br label %3
done: ; out of order
  %r = trunc nsw i32 %s.next to i16
  ret i16 %r
3:
  %i = phi i32 [ 0, %1 ], [ %i.next, %3 ]
  %s = phi i32 [ 0, %1 ], [ %s.next, %3 ]
  %at = getelementptr inbounds nuw i32, ptr %2, i32 %i
  %x = load i32, ptr %at
  %v = insertelement <2 x i32> <i32 1, i32 2>, i32 %x, i64 0
  %w = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> zeroinitializer
  %y = tail call range(i32 0, 9) i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %w)
  %s.next = add nsw i32 %s, %y
  store i32 %s, ptr %slot
  %i.next = add i32 %i, 1
  switch i32 %i.next, label %3 [
    i32 2, label %done
  ]
}
attributes #0 = { nounwind memory(argmem: read) "frame-pointer"="none" }
!0 = !{!"a", i64 0}
