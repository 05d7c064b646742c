// The entry point of a static executable that calls one job after another. A job is 32 bytes of
// header (the address of its code, the size of its memory, room for its result, padding), then its
// memory. Each is appended to the file "results" once it has returned. A header of zeros ends the
// list. The driver traps if a job changes a register that it must keep.
	mov x0, #-100                   // openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, 0600)
	adr x1, path
	mov x2, #0x241
	mov x3, #0600
	mov x8, #56
	svc #0
	sub sp, sp, #224                // 25 words of arguments, a gap, the job, the file
	ldr x1, =JOBS
	stp x1, x0, [sp, #208]

next:
	ldr x9, [sp, #208]
	ldr x10, [x9]
	cbz x10, done
	add x0, x9, #32
	// Seven integers and eight doubles travel in registers, and the rest in order on the stack.
	.irp n, 1, 2, 3, 4, 5, 6, 7
	ldr x\n, [x0, #16 * (\n - 1)]
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	ldr d\n, [x0, #16 * \n + 8]
	.endr
	ldr x11, [x0, #112]
	str x11, [sp]
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	ldp x11, x12, [x0, #128 + 16 * \n]
	stp x11, x12, [sp, #8 + 16 * \n]
	.endr
	.irp n, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	mov x\n, #-\n
	.endr
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	fmov d\n, x29
	.endr

	blr x10

	.irp n, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	cmn x\n, #\n
	b.ne clobbered
	.endr
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	fmov x9, d\n
	cmp x9, x29
	b.ne clobbered
	.endr
	ldr x1, [sp, #208]
	str x0, [x1, #16]
	ldr x2, [x1, #8]
	add x2, x2, #32
	add x9, x1, x2
	str x9, [sp, #208]
	ldr x0, [sp, #216]              // write(file, job, size)
	mov x8, #64
	svc #0
	b next

done:
	mov x0, #0                      // exit(0)
	mov x8, #93
	svc #0

clobbered:
	brk #0

path:
	.asciz "results"
	.ltorg
