# sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
# Cline runs the script that is named after an event; the event itself arrives on standard input.
$program = "sg-ide"
$env:PATH += [IO.Path]::PathSeparator + [IO.Path]::Combine($HOME, '.local', 'bin')

$reply = New-Object IO.MemoryStream
try {
    $start = New-Object Diagnostics.ProcessStartInfo
    $start.FileName = @(Get-Command $program -CommandType Application -ErrorAction Stop)[0].Path
    $start.Arguments = 'hook'
    $start.UseShellExecute = $false
    $start.CreateNoWindow = $true
    $start.RedirectStandardInput = $true
    $start.RedirectStandardOutput = $true
    $start.RedirectStandardError = $true
    # Bytes are copied as they are: a PowerShell pipeline would recode them in the console's code page.
    $hook = [Diagnostics.Process]::Start($start)
    $hook.BeginErrorReadLine()
    [Console]::OpenStandardInput().CopyTo($hook.StandardInput.BaseStream)
    $hook.StandardInput.Close()
    $hook.StandardOutput.BaseStream.CopyTo($reply)
    $hook.WaitForExit()
    if ($hook.ExitCode -ne 0) { $reply.SetLength(0) }
} catch {
    $reply.SetLength(0)
}

# Cline expects JSON, also where there is nothing to add or the tool is not installed.
if ($reply.Length -eq 0) { '{"cancel":false}' } else { $reply.WriteTo([Console]::OpenStandardOutput()) }
