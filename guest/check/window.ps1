# This script opens the window for `screenhost image check`, with a text field and a magenta target. The
# script writes three lines: that the window is open, where a click went, and the line that was typed.
Add-Type -AssemblyName System.Windows.Forms
$form = New-Object Windows.Forms.Form -Property @{ Text = 'screenhost'; TopMost = $true; StartPosition = 'CenterScreen' }
$field = New-Object Windows.Forms.TextBox -Property @{ Dock = 'Top'; AccessibleName = 'Type here' }
$target = New-Object Windows.Forms.Panel -Property @{ BackColor = 'Magenta'; Left = 100; Top = 100; Width = 32; Height = 32 }
$form.Controls.AddRange(@($field, $target))
$form.Add_Shown({ [Console]::WriteLine('open') })
$form.Add_Click({ [Console]::WriteLine('beside the target') })
$target.Add_Click({ [void] $field.Focus(); [Console]::WriteLine('on the target') })
$field.Add_KeyDown({
    if ($_.KeyCode -eq 'Return') {
        [Console]::WriteLine($field.Text)
        $form.Close()
    }
})
[void] $form.ShowDialog()
