# A boot sector that fills the disk's bytes from 1 MiB to 9 MiB with 0x5a and then powers off.
# If a write fails, or PANIC is set, it reports a panic instead.
        .code16
        ljmp    $0x07c0, $start
start:  .if     PANIC
        jmp     panic
        .endif
        push    %cs
        pop     %ds
        push    $0x1000
        pop     %es
        xor     %di, %di
        mov     $0x8000, %cx
        mov     $0x5a, %al
        rep stosb
write:  mov     $0x4300, %ax
        mov     $0x80, %dl
        mov     $packet, %si
        int     $0x13
        jc      panic
        addw    $64, sector
        cmpw    $18432, sector
        jb      write
        mov     $0x604, %dx
        mov     $0x2000, %ax
        out     %ax, %dx
        jmp     halt
panic:  mov     $0x505, %dx
        mov     $1, %al
        out     %al, %dx
halt:   hlt
        jmp     halt
packet: .word   16, 64, 0, 0x1000
sector: .quad   2048
        .org    510
        .word   0xaa55
