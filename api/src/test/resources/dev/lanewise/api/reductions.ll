; expect: vectorized
define i64 @t_reorderedSum(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %s.next, %loop ]
  %k.at = getelementptr inbounds i8, ptr %a, i64 %i
  %k = load i8, ptr %k.at
  %x = sitofp i8 %k to float
  %s.next = call reassoc float @llvm.fmuladd.f32(float %x, float 3.0, float %s)
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %bits = bitcast float %s.next to i32
  %r = zext i32 %bits to i64
  ret i64 %r
}

; expect: scalar, must keep its order
define i64 @t_orderedProduct(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 1.0, %entry ], [ %s.next, %loop ]
  %k.at = getelementptr inbounds i8, ptr %a, i64 %i
  %k = load i8, ptr %k.at
  %x = sitofp i8 %k to float
  %y = fmul float %x, 0x3F50000000000000
  %z = fadd float %y, 1.0
  %s.next = fmul float %s, %z
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %bits = bitcast float %s.next to i32
  %r = zext i32 %bits to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_fastMinimum(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 1.0e+02, %entry ], [ %s.next, %loop ]
  %k.at = getelementptr inbounds i8, ptr %a, i64 %i
  %k = load i8, ptr %k.at
  %x = sitofp i8 %k to float
  %less = fcmp nnan nsz olt float %s, %x
  %s.next = select nnan nsz i1 %less, float %s, float %x
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %bits = bitcast float %s.next to i32
  %r = zext i32 %bits to i64
  ret i64 %r
}

; A NaN would take over and then lose again, so lanes cannot share this.
; expect: scalar, depends on
define i64 @t_nanKeepingMinimum(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 1.0e+02, %entry ], [ %s.next, %loop ]
  %k.at = getelementptr inbounds i8, ptr %a, i64 %i
  %k = load i8, ptr %k.at
  %x = sitofp i8 %k to float
  %less = fcmp olt float %s, %x
  %s.next = select i1 %less, float %s, float %x
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %bits = bitcast float %s.next to i32
  %r = zext i32 %bits to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_unsignedMaximum(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %above = icmp ugt i32 %x, %s
  %s.next = select i1 %above, i32 %x, i32 %s
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i32 %s.next to i64
  ret i64 %r
}

; expect: vectorized
; bytes: 1 1 1
define i64 @t_narrowSum(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i8 [ 9, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %x.at
  %s.next = add i8 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i8 %s.next to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_sumInMemory(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %s = load i32, ptr %out
  %s.next = add i32 %s, %x
  store i32 %s.next, ptr %out
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: vectorized
define i64 @t_sumStoredEachTime(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %s.next = add i32 %s, %x
  store i32 %s.next, ptr %out
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: vectorized
define i64 @t_allSmall(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i1 [ true, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %small = icmp ult i32 %x, -50000000
  %s.next = select i1 %small, i1 %s, i1 false
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i1 %s.next to i64
  ret i64 %r
}

; A truth value from the iteration before.
; expect: vectorized
define i64 @t_signChanges(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i1 [ false, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %s.next = icmp slt i32 %x, 0
  %change = xor i1 %s, %s.next
  %y = zext i1 %change to i32
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i1 %s.next to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_overflows(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i1 [ false, %entry ], [ %s.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y.at = getelementptr inbounds i32, ptr %b, i64 %i
  %y = load i32, ptr %y.at
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %sum = extractvalue { i32, i1 } %pair, 0
  %lost = extractvalue { i32, i1 } %pair, 1
  %product = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 3)
  %large = extractvalue { i32, i1 } %product, 1
  %z = select i1 %large, i32 %sum, i32 7
  %z.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %z, ptr %z.to
  %s.next = or i1 %s, %lost
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i1 %s.next to i64
  ret i64 %r
}

declare float @llvm.fmuladd.f32(float, float, float)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
