package job

import (
	"bytes"
	"encoding/gob"
	"syscall/js"
)

// A request starts a job in a worker, or cancels it if Job is nil.
type request struct {
	ID  uint64
	Job any
}

// A codec turns values into byte arrays and back. Each end keeps its own for life,
// since gob describes a type only the first time it sends it.
type codec struct {
	out, in bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newCodec() *codec {
	w := &codec{}
	w.encoder, w.decoder = gob.NewEncoder(&w.out), gob.NewDecoder(&w.in)
	return w
}

func (w *codec) encode(value any) js.Value {
	w.out.Reset()
	if err := w.encoder.Encode(value); err != nil {
		panic(err) // a type that was not registered
	}
	array := js.Global().Get("Uint8Array").New(w.out.Len())
	js.CopyBytesToJS(array, w.out.Bytes())
	return array
}

func (w *codec) decode(array js.Value, value any) {
	w.in.Grow(array.Length())
	data := w.in.AvailableBuffer()[:array.Length()]
	js.CopyBytesToGo(data, array)
	w.in.Write(data)
	if err := w.decoder.Decode(value); err != nil {
		panic(err) // both ends are the same release
	}
}

// InWorker reports whether the program is running in a Web Worker.
func InWorker() bool { return js.Global().Get("ringscopeServe").Truthy() }

// Serve answers the page's requests until the worker ends. It is a Web Worker's main.
func Serve(handle Handler) {
	w := newCodec()
	local := NewLocal(func(m Message) { js.Global().Call("ringscopeReply", w.encode(m)) }, handle)
	js.Global().Call("ringscopeServe", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var r request
		if w.decode(args[0], &r); r.Job == nil {
			local.Cancel(r.ID)
		} else {
			local.Start(r.ID, r.Job)
		}
		return nil
	}))
	select {}
}

// A Worker is the Runner for one Web Worker, which it starts when there is
// something to do, and again if it dies.
type Worker struct {
	program string
	deliver func(Message)

	handle    js.Value
	callbacks [2]js.Func
	codec     *codec
	running   map[uint64]bool
}

// NewWorker returns a Worker for a program, named as its file is.
func NewWorker(program string, deliver func(Message)) *Worker {
	return &Worker{program: program, deliver: deliver, running: map[uint64]bool{}}
}

// Start implements Runner.
func (w *Worker) Start(id uint64, job any) {
	if w.codec == nil {
		w.codec = newCodec()
		w.callbacks = [2]js.Func{js.FuncOf(w.received), js.FuncOf(w.died)}
		w.handle = js.Global().Call("ringscopeSpawn", w.program, w.callbacks[0], w.callbacks[1])
	}
	w.running[id] = true
	w.handle.Call("post", w.codec.encode(request{id, job}))
}

// Cancel implements Runner.
func (w *Worker) Cancel(id uint64) {
	if w.running[id] {
		delete(w.running, id)
		w.handle.Call("post", w.codec.encode(request{ID: id}))
	}
}

func (w *Worker) received(_ js.Value, args []js.Value) any {
	var m Message
	if w.codec.decode(args[0], &m); m.Done {
		delete(w.running, m.ID)
	}
	w.deliver(m)
	return nil
}

func (w *Worker) died(_ js.Value, args []js.Value) any {
	w.Stop()
	for id := range w.running {
		delete(w.running, id)
		w.deliver(Message{ID: id, Done: true, Lost: true, Err: args[0].String()})
	}
	return nil
}

// Stop ends the Web Worker, which is the only way to give its memory back.
func (w *Worker) Stop() {
	if w.codec != nil {
		w.handle.Call("stop")
		w.callbacks[0].Release()
		w.callbacks[1].Release()
		w.codec = nil
	}
}

// yield returns after the worker's event loop has had a turn. WebAssembly has
// no preemption, so only then can a cancellation or another job arrive.
func yield() {
	resumed := make(chan struct{})
	resume := js.FuncOf(func(js.Value, []js.Value) any {
		close(resumed)
		return nil
	})
	defer resume.Release()
	js.Global().Call("ringscopeYield", resume)
	<-resumed
}
