%pixel = type { i8, i16, i32 }

@marks = internal constant [200 x i8] c"abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijkl\00nopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqr"
@copy = internal global [200 x i32] zeroinitializer

; expect: vectorized
define i64 @t_mayOverlap(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %y.at = getelementptr inbounds i32, ptr %b, i64 %i
  %y = load i32, ptr %y.at
  %z = sub i32 %x, %y
  %z.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %z, ptr %z.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: vectorized
; bytes: 8 4 4
define i64 @t_fields(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr inbounds %pixel, ptr %a, i64 %i, i32 2
  %x = load i32, ptr %p
  %q = getelementptr inbounds %pixel, ptr %a, i64 %i, i32 1
  %h = load i16, ptr %q
  %y = sext i16 %h to i32
  %z = add i32 %x, %y
  %z.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %z, ptr %z.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: vectorized
; overlap: never
define i64 @t_exclusiveGather(ptr noalias %a, ptr noalias %b, ptr noalias %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %wide = zext i32 %x to i64
  %j = urem i64 %wide, %n
  %y.at = getelementptr inbounds i32, ptr %b, i64 %j
  %y = load i32, ptr %y.at
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: scalar, may write an element
define i64 @t_rawGather(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %wide = zext i32 %x to i64
  %j = urem i64 %wide, %n
  %y.at = getelementptr inbounds i32, ptr %b, i64 %j
  %y = load i32, ptr %y.at
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; An index of one byte bounds the table, so a check at run time will do.
; expect: vectorized
; bytes: 1 1024 4
define i64 @t_smallTable(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %x.at
  %j = zext i8 %x to i64
  %y.at = getelementptr inbounds i32, ptr %b, i64 %j
  %y = load i32, ptr %y.at
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; Only the first half of `b` exists.
; expect: vectorized
; bytes: 4 2 4
define i64 @t_conditionalLoad(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %half = lshr i64 %n, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %inside = icmp ult i64 %i, %half
  br i1 %inside, label %read, label %latch
read:
  %x.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %x.at
  br label %latch
latch:
  %y = phi i32 [ %x, %read ], [ 1, %loop ]
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; expect: scalar, could fault
; bytes: 1 1 1
define i64 @t_rawSearch(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %x.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %x.at
  %found = icmp eq i8 %x, 0
  br i1 %found, label %done, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 %i
}

; expect: vectorized
define i64 @t_searchInGlobal(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %x.at = getelementptr inbounds i8, ptr @marks, i64 %i
  %x = load i8, ptr %x.at
  %found = icmp eq i8 %x, 0
  br i1 %found, label %done, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 %i
}

; expect: scalar, could fault
define i64 @t_divisionAheadOfExit(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %gap = sub i64 9, %i
  %x = sdiv i64 90, %gap
  %found = icmp sgt i64 %x, 40
  br i1 %found, label %done, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 %i
}

; expect: vectorized
define i64 @t_distinctGlobals(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x.at = getelementptr inbounds i8, ptr @marks, i64 %i
  %x = load i8, ptr %x.at
  %y = zext i8 %x to i32
  %y.to = getelementptr inbounds i32, ptr @copy, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  %mid = lshr i64 %n, 1
  %z.at = getelementptr inbounds i32, ptr @copy, i64 %mid
  %z = load i32, ptr %z.at
  %r = zext i32 %z to i64
  ret i64 %r
}

; expect: vectorized
define i64 @t_cases(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at
  %low = and i32 %x, 7
  switch i32 %low, label %latch [
    i32 1, label %odd
    i32 3, label %odd
    i32 4, label %four
  ]
odd:
  br label %latch
four:
  %frozen = freeze i32 %x
  br label %latch
latch:
  %y = phi i32 [ 5, %loop ], [ 6, %odd ], [ %frozen, %four ]
  %y.to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %y.to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; Each element is the sum of those before it, which passes through memory.
; expect: vectorized
; bytes: 4 4 8
; lanes: fixed
define i64 @t_prefixInPlace(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %before = getelementptr inbounds i32, ptr %out, i64 %i
  %here = getelementptr inbounds i32, ptr %out, i64 %i.next
  %x = load i32, ptr %before
  %y = load i32, ptr %here
  %sum = add i32 %x, %y
  store i32 %sum, ptr %here
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 %i.next
}

; The table may be held in registers, unless the output lies within it.
; expect: vectorized
; bytes: 16 1 1
define i64 @t_tableInRegisters(ptr dereferenceable(16) %a, ptr %b, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i8, ptr %b, i64 %i
  %x = load i8, ptr %from
  %low = and i8 %x, 15
  %index = zext i8 %low to i64
  %entry.at = getelementptr inbounds i8, ptr %a, i64 %index
  %y = load i8, ptr %entry.at
  %to = getelementptr inbounds i8, ptr %out, i64 %i
  store i8 %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}

; Only the first half of `b` exists, so its loads must stay masked.
; expect: vectorized
; bytes: 4 2 4
define i64 @t_chosenPointer(ptr %a, ptr %b, ptr %out, i64 %n) {
entry:
  %half = lshr i64 %n, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %early = icmp ult i64 %i, %half
  %source = select i1 %early, ptr %b, ptr %a
  %from = getelementptr inbounds i32, ptr %source, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %over = icmp eq i64 %i.next, %n
  br i1 %over, label %done, label %loop
done:
  ret i64 0
}
