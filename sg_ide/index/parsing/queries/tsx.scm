; include: typescript
; include: jsx
