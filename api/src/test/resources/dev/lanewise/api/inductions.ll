; expect: vectorized
define i64 @t_pointers(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %a, i64 %n
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %out, %entry ], [ %q.next, %loop ]
  %x = load i32, ptr %p
  %y = xor i32 %x, 85
  store i32 %y, ptr %q
  %p.next = getelementptr inbounds nuw i8, ptr %p, i64 4
  %q.next = getelementptr inbounds nuw i8, ptr %q, i64 4
  %more = icmp ult ptr %p.next, %end
  br i1 %more, label %loop, label %done
done:
  %from = ptrtoint ptr %out to i64
  %to = ptrtoint ptr %q.next to i64
  %r = sub i64 %to, %from
  ret i64 %r
}

; expect: vectorized
define i64 @t_unsignedCounter(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %count = trunc i64 %n to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %i = zext i32 %j to i64
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y = udiv i32 %x, 7
  %z = add i32 %y, %j
  %z.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %z, ptr %z.to
  %j.next = add nuw i32 %j, 1
  %more = icmp ult i32 %j.next, %count
  br i1 %more, label %loop, label %done
done:
  %r = zext i32 %j.next to i64
  ret i64 %r
}

; The test reads the counter ahead of its step, and the result does too.
; expect: vectorized
define i64 @t_countDown(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %i, %loop ]
  %i = add nsw i64 %left, -1
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  %more = icmp ugt i64 %left, 1
  br i1 %more, label %loop, label %done
done:
  ret i64 %left
}

; For n below 40, the test holds from the start, and yet the body runs once.
; expect: vectorized
define i64 @t_runsOnce(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %limit = add nsw i64 %n, -40
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i64 %i.next
}

; The state after the loop does not tell the result, so the scalar loop has the last word.
; expect: vectorized
define i64 @t_lastValue(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %r = zext i32 %x to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_twoEntriesTwoLatches(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %long = icmp ugt i64 %n, 20
  br i1 %long, label %loop, label %short
short:
  br label %loop
loop:
  %i = phi i64 [ 3, %entry ], [ 0, %short ], [ %i.next, %write ], [ %i.next, %body ]
  %over = icmp uge i64 %i, %n
  br i1 %over, label %done, label %body
body:
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %i.next = add nuw i64 %i, 1
  %skip = icmp slt i32 %x, 0
  br i1 %skip, label %loop, label %write
write:
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  br label %loop
done:
  ret i64 %i
}

; expect: vectorized
; bytes: 12 12 12
define i64 @t_rows(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %next ]
  %total = phi i32 [ 0, %entry ], [ %s.next, %next ]
  %first = mul nsw i64 %row, %n
  br label %loop
loop:
  %column = phi i64 [ 0, %outer ], [ %column.next, %loop ]
  %s = phi i32 [ %total, %outer ], [ %s.next, %loop ]
  %i = add nsw i64 %first, %column
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %s.next = add i32 %s, %x
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  %column.next = add nuw nsw i64 %column, 1
  %over = icmp eq i64 %column.next, %n
  br i1 %over, label %next, label %loop
next:
  %row.next = add nuw nsw i64 %row, 1
  %last = icmp eq i64 %row.next, 3
  br i1 %last, label %done, label %outer
done:
  %r = zext i32 %s.next to i64
  ret i64 %r
}

; The sum is stored on its way, so only strength reduction has work here.
; expect: scalar, depends on
; bytes: 12 4 12
define i64 @t_columns(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %outer
outer:
  %column = phi i64 [ 0, %entry ], [ %column.next, %next ]
  br label %loop
loop:
  %row = phi i64 [ 0, %outer ], [ %row.next, %loop ]
  %s = phi i32 [ 1, %outer ], [ %s.next, %loop ]
  %first = mul nsw i64 %row, %n
  %i = add nsw i64 %first, %column
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %square = mul i32 %s, %s
  %s.next = add i32 %square, %x
  %s.next.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %s.next, ptr %s.next.to
  %row.next = add nuw nsw i64 %row, 1
  %over = icmp eq i64 %row.next, 3
  br i1 %over, label %next, label %loop
next:
  %column.next = add nuw nsw i64 %column, 1
  %last = icmp eq i64 %column.next, %n
  br i1 %last, label %done, label %outer
done:
  ret i64 %i
}

; expect: vectorized
; bytes: 8 4 4
define i64 @t_assumedStride(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %known = icmp sgt i64 %n, 0
  %stride = select i1 %known, i64 2, i64 5
  %two = icmp eq i64 %stride, 2
  call void @llvm.assume(i1 %two)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = mul nsw i64 %i, %stride
  %x.at = getelementptr inbounds i32, ptr %a, i64 %at
  %x = load i32, ptr %x.at
  %sign = icmp sge i64 %at, 0
  call void @llvm.assume(i1 %sign)
  %x.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %x.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

declare void @llvm.assume(i1)
