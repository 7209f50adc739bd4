<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Proofrun" tests="11" failures="1" errors="1" skipped="1" time="6.777">
<testsuite name="replay" tests="10" failures="1" errors="1" skipped="1" time="5.460">
<testcase classname="replay" name="checked [scripted]" time="1.637"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="error [scripted]" time="0.061"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties><error message="error [scripted] could not be judged: task.secrets.password: the environment variable PLANS_PASSWORD is not set." type="harness error">error [scripted] could not be judged: task.secrets.password: the environment variable PLANS_PASSWORD is not set.</error></testcase>
<testcase classname="replay" name="pass [scripted]" time="0.652"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="skipped [scripted]" time="0.002"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties><skipped message="skipped [scripted] was skipped: This eval judges a model, and none is set. Set PROOFRUN_MODEL."/></testcase>
<testcase classname="replay" name="varied › trial 1 of 4 (seed 1) [scripted]" time="0.443"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="varied › trial 2 of 4 (seed 2) [scripted]" time="0.411"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="varied › trial 3 of 4 (seed 1, paraphrase 1) [scripted]" time="0.502"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="varied › trial 4 of 4 (seed 2, paraphrase 1) [scripted]" time="0.458"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
<testcase classname="replay" name="wrong-cell [scripted]" time="0.361"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties><failure message="wrong-cell [scripted] failed: claimed success, verified success, but the ground truth refutes it: a false success" type="wrong answer">wrong-cell [scripted] failed: claimed success, verified success, but the ground truth refutes it: a false success
  row &#34;Team&#34;, column &#34;price&#34;: expected &#34;USD 80.00&#34;, actual &#34;USD 79.50&#34;
  check &#34;rows&#34;: expected 2 rows, 4 cells, actual 3 of 4 cells match; 1 wrong row</failure></testcase>
<testcase classname="replay" name="evals/fixture.spec.ts › lists the plans [scripted]" time="0.933"><properties><property name="agent" value="playbook"/><property name="source" value="scripted"/></properties></testcase>
</testsuite>
<testsuite name="own" tests="1" failures="0" errors="0" skipped="0" time="1.317">
<testcase classname="own" name="external [external]" time="1.317"><properties><property name="agent" value="node agent.mjs"/><property name="source" value="external"/></properties></testcase>
</testsuite>
</testsuites>
