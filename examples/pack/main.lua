-- What a processor returns, or stores in agent_context, later prompts can read as .Input.NAME.
-- Tracefix itself reads analysis, fix_proposal_code, fix_explanation and verification_steps.

function read_diagnosis(response, agent_context)
  local cause, question = response.content:match("^(.-)QUESTION:([^\n]*)")
  agent_context.analysis = (cause or response.content):strip()
  return { question = question and question:strip() }
end

function ask_or_rewrite(previous_output)
  return previous_output.question and "clarify" or "rewrite"
end

function read_answer(response)
  return { answer = response.content }
end

function read_rewrite(response)
  return { fix_proposal_code = response.content:match("```%w*\n(.-)\n```") }
end

function read_checks(response)
  return { verification_steps = response.content }
end

function finish()
  return nil
end
