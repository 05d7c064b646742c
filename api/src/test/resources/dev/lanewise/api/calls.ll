; expect: vectorized
; lanes: fixed
define i64 @t_variant(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y = call i32 @scramble(i32 %x) #0 #1
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: vectorized
; lanes: fixed
define i64 @t_laneByLane(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y = call i32 @scramble(i32 %x) #0
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: scalar, may touch memory
define i64 @t_opaque(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y = call i32 @scramble(i32 %x)
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: scalar, only some iterations
define i64 @t_sometimes(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %call, label %latch
call:
  %y = call i32 @scramble(i32 %x) #0
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

declare i32 @scramble(i32)
declare <4 x i32> @scramble4(<4 x i32>)

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { "vector-function-abi-variant"="_ZGV_LLVM_N4v_scramble(scramble4)" }
